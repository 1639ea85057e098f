site_name: learnsite
site_description: The learnsite manual, with the site it makes of an invented project.
docs_dir: docs_src

theme:
  name: material
  custom_dir: overrides

extra_css:
  - manual.css

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: "#"}

validation:
  anchors: warn

nav:
  - Manual:
      - Start here: index.md
      - tutorial.md
      - Guides:
          - lessons.md
          - your-agent.md
          - checking.md
          - browsing.md
          - searching.md
          - indexes.md
          - publishing.md
          - pull-requests.md
          - existing-site.md
          - hub.md
      - Reference:
          - commands.md
          - options.md
          - layouts.md
          - note-format.md
          - site.md
          - privacy.md
          - problems.md
          - api.md
          - performance.md
          - platforms.md
          - terms.md
      - The five systems:
          - Overview: systems/index.md
          - systems/canon.md
          - systems/atl.md
          - systems/rota.md
          - systems/ledger.md
          - systems/vault.md
          - Commands: systems/commands.md
      - Contributing:
          - design.md
          - development.md

plugins:
  - learnsite:
      root: example
      sync: check
      layouts: [instructions, rules, adr, openspec, solutions, docs]

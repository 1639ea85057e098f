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
          - publishing.md
          - pull-requests.md
          - recall.md
          - blocks.md
          - recording.md
          - sweep.md
          - ledger-commands.md
          - existing-site.md
      - Reference:
          - terms.md
          - layouts.md
          - sources.md
          - understanding.md
          - site.md
          - provenance.md
          - options.md
          - commands.md
          - api.md
          - problems.md
          - platforms.md
          - performance.md
      - Contributing:
          - design.md
          - development.md

plugins:
  - learnsite:
      root: example
      sync: check
      layouts: [instructions, rules, adr, openspec, solutions, docs]

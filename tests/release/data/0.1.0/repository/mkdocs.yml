site_name: Orchard
site_url: https://example.invalid/repo/
theme: material
plugins:
  - learnsite:
      folders:
        - {path: handbook}
        - {path: adr, kind: decision, prefix: records}

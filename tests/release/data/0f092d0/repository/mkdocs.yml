site_name: Apiary
theme: material
plugins:
  - learnsite:
      layouts: [solutions]

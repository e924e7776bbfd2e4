load_from:
  - python_module: legal_assets.definitions

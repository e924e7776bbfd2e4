from legal_assets.cli import main

main()

from carmel_site.cli import main

main()

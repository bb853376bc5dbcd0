from clairfin.cli import main

main()

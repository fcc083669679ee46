from snakedoop.cli import main

main()

from quadrat.cli.main import main

main()

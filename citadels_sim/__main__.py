from citadels_sim.cli import main

main()

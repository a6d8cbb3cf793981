from samedeal_server.app.cli import main

if __name__ == "__main__":
    main()

# Bethink with its embedded servers. Settings go in the dashboard, or in a file named .env beside this one.
name: bethink

services:
  bethink:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - path: .env
        required: false
    ports:
      - 127.0.0.1:8420:8420
    volumes:
      - home:/var/lib/bethink
    init: true # reaps the servers' and the tools' processes
    restart: unless-stopped
    stop_grace_period: 90s

volumes:
  home:

# Settings go in a file named .env beside this one: see docs/deployment.md.
name: segdash

x-segdash: &segdash
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  volumes: ["data:/data"]

services:
  web:
    <<: *segdash
    # Only this machine, where the reverse proxy adds HTTPS, unless PUBLISH says otherwise.
    ports: ["${PUBLISH:-127.0.0.1:8050}:8050"]

  worker:
    <<: *segdash
    profiles: [celery]
    command: [celery, --app, segdash.jobs.worker, worker]
    depends_on: [redis]
    deploy:
      replicas: 2
    healthcheck:
      disable: true

  redis:
    image: redis:7.2-alpine
    profiles: [celery]
    restart: unless-stopped
    # It carries only the ids of jobs to start. The queue itself is on the data volume.
    command: [redis-server, --save, ""]

volumes:
  data:

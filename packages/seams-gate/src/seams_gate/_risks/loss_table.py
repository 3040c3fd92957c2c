"""The commands that destroy data for good. A new one is a row.

A row is programs, and a pattern for the start of their arguments. `~` stands for any more words.
"""

WIPES = "wipes or rolls back a database"
MIGRATES = "migrates a database that is not local"
VOLUMES = "deletes volumes"
STORED = "deletes from a bucket or a cloud account"
REMOTE = "deletes on a remote"

_RAILS_WIPE = r"db:(?:drop|reset|purge|truncate_all|rollback|seed:replant|s\w+:load)"
_TYPEORM = "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm"
_DOCKER = "docker podman nerdctl docker-compose podman-compose"

ROWS = {
    WIPES: {
        "dropdb pg_dropcluster pg_resetwal": "",
        "prisma": r"~migrate reset|~db push~(?:--accept-data-loss|--force-reset)",
        "supabase": r"~(?:db reset|migration down|stop~--no-backup)",
        "drizzle-kit": r"push\S*~--force",
        "knex": r"~migrate:(?:rollback|down)",
        "sequelize sequelize-cli": r"~db:(?:drop|(?:migrate|seed):undo\S*)",
        _TYPEORM: r"~(?:schema:drop|migration:revert)",
        "mikro-orm": r"~(?:schema:(?:drop|fresh)~(?:-r|--run)|migration:(?:down|fresh))",
        "artisan ace": r"~(?:migrat\w+:(?:fresh|refresh|reset|rollback)|db:(?:wipe|truncate))",
        "console": r"~(?:doctrine|d):(?:(?:database|schema|d|s):(?:drop|d)"
        r"|fixtures:load(?!.*--append)|migrations:(?:migrate (?:prev|first|0)|execute~--down))",
        "wp": r"~(?:db (?:reset|drop|clean|import)|site empty)",
        "drush": r"~(?:sql[:-](?:drop|sync|create)|site[:-]install|si)",
        "rails rake hanami": rf"~(?:{_RAILS_WIPE}\S*|db:migrate:(?:reset|down|redo)\S*|db drop"
        r"|db:migrate~VERSION=0)",
        "manage.py django-admin django": r"(?:flush|reset_db|reset_schema|migrate~zero)",
        "alembic aerich": r"~downgrade(?!.* --sql)",
        "flask": r"~db downgrade(?!.* --sql)",
        "airflow": r"db (?:reset|downgrade|clean)",
        "mix": r"~ecto\.(?:drop|reset|rollback)",
        "dotnet dotnet-ef": r"(?:ef )?database (?:drop|update 0)",
        "flyway": r"~(?:clean|undo)",
        "liquibase": r"~(?:drop-?[aA]ll|rollback(?!\S*(?i:sql))\S*)",
        "mvn mvnw gradle gradlew": r"~\S*(?:flyway:?[cC]lean|liquibase:(?:dropAll|rollback))",
        "migrate goose dbmate sql-migrate node-pg-migrate db-migrate migrate-mongo phinx yoyo "
        "sqitch": r"~(?:down\S*|drop|reset|redo|rollback|revert)",
        "diesel sqlx": r"~(?:(?:database|db) (?:reset|drop)|migrat(?:e|ion) (?:revert|redo))",
        "sea-orm-cli": r"migrate~(?:down|fresh|refresh|reset)",
        "atlas": r"schema clean|migrate down|(?:clusters?|deployments?) delete",
        "hasura": r"migrate apply~--down\S*",
        "mysqladmin mariadb-admin": r"~drop",
        "pg_restore": r"~(?:-[a-zA-Z]*c|--clean)",
        "mongorestore mongoimport": r"~--drop",
        "redis-cli valkey-cli": r"~(?i:flush(?:all|db))",
        "etcdctl": r"~del~--(?:prefix|from-key)",
        "kafka-topics kafka-topics.sh": r"~--delete",
        "rabbitmqctl": r"~(?:reset|force_reset|purge_queue|delete_(?:queue|vhost))",
        "influx": r"delete|bucket delete",
        "heroku": r"pg:(?:reset|backups:restore|copy)|redis:flush\S*",
        "turso pscale neon neonctl": r"(?:db|database|branch|project)e?s? "
        r"(?:destroy|delete|reset)",
        "firebase firebase-tools": r"~(?:firestore:(?:databases:)?delete|database:remove)",
        "convex": r"import~--replace\S*",
    },
    VOLUMES: {
        _DOCKER: r"(?!(?:compose )?(?:run|exec) )~(?:(?:down|rm)~(?:-[a-z]*v[a-z]*|--volumes)"
        r"|volume (?:rm|remove|prune)|system (?:reset|prune~--volumes))",
        "sail": r"down~(?:-v|--volumes)",
        "ddev lando": r"delete|destroy",
        "zfs": r"(?:destroy|rollback)(?! -\w*n)",
    },
    STORED: {
        "aws": r"~(?:s3 (?:rm|rb|sync~--delete)|[\w-]+ (?:(?:batch-)?delete|terminate|purge)-\S+)",
        "gcloud": r"(?!config )~(?:delete|storage (?:rm|rsync~--delete-unmatched\S*))",
        "gsutil": r"~(?:rm|rb|rsync~-[a-zA-Z]*d[a-zA-Z]*)",
        "bq": r"~rm",
        "az": r"~(?:delete(?:-batch)?|purge|storage (?:remove|blob sync))",
        "azcopy": r"rm|remove|sync~--delete-destination(?:=true)?",
        "rclone": r"(?=.*\w:)~(?:sync|delete|deletefile|purge)",
        "s3cmd s5cmd": r"~(?:del|rm|rb|sync~--delete\S*)",
        "mc b2": r"~(?:rm|rb|mirror~--remove|sync~--delete)",
        "doctl hcloud linode-cli scw eksctl": r"~delete",
        "fly flyctl": r"(?:(?:apps|volumes?|vol|postgres|pg|mpg) )?(?:destroy|delete)",
        "heroku": r"(?:apps:|addons:)?destroy",
        "wrangler": r"(?!.* --local)(?:(?:d1|r2 \w+|kv[: ]\w+) )?delete",
        "supabase": r"(?:projects|branches) delete|storage rm",
        "vercel netlify railway": r"(?:project )?(?:rm|remove|delete)|sites:delete|volume delete",
        "pulumi": r"stack rm",
        "vault": r"kv (?:destroy|metadata delete)",
    },
    REMOTE: {
        "git": r"(?:-[Cc] \S+ |--\S+ )*push(?!.* -[a-z]*n )"
        r"~(?:-[a-z]*d[a-z]*|--delete|--prune|\+?:\S+)",
        "gh glab": r"(?:(?:-R|--repo) \S+ )?(?:(?!cache|alias|config|ext)\S+ delete(?:-asset)?"
        r"|pr close~(?:-d|--delete-branch)|api~(?:-X ?|--method[ =])(?i:delete))",
        "rsync": r"(?!(?:.* )?-[a-zA-Z]*n[a-zA-Z]* )(?=.* [\w.@$-]+:\S* $)~--del\S*",
    },
}

# Each asks only when the command shows that its database is on another machine.
MIGRATIONS = {
    "prisma": r"~(?:migrate (?:deploy|dev)|db push)",
    "drizzle-kit": r"push\S*|migrate",
    "alembic aerich": r"~upgrade(?!.* --sql)",
    "flask": r"~db upgrade(?!.* --sql)",
    "manage.py django-admin django": r"migrate(?!.* --(?:plan|check))",
    "rails rake sequelize sequelize-cli": r"~db:(?:migrate(?::up)?|prepare|setup)",
    "artisan flyway phinx": r"~migrate",
    "knex": r"~migrate:(?:latest|up)",
    f"{_TYPEORM} ace mikro-orm": r"~(?:migration:(?:run|up)|schema:sync)",
    "console": r"~doctrine:(?:migrations:migrate|schema:update~--force)",
    "mix": r"~ecto\.migrate",
    "dotnet dotnet-ef": r"(?:ef )?database update",
    "liquibase": r"~update",
    "migrate goose dbmate sql-migrate node-pg-migrate db-migrate migrate-mongo supabase": r"~up",
    "diesel sqlx": r"~migrat(?:e|ion) run",
    "atlas hasura": r"(?:migrate|schema) apply",
    "wrangler": r"d1 migrations apply",
}

# A script or a task is taken at its name, as `npm run db:reset` and `make reset-db` are.
_STORE, _WIPE = "(?:db|database)", "(?:reset|drop|wipe|nuke|destroy|truncate|rollback|fresh)"
WIPING_TASK = (
    rf"(?:\w+[:_-])?(?:{_STORE}[:_-]?{_WIPE}|{_WIPE}[:_-]?{_STORE}"
    rf"|(?:migrate|migrations?)[:_-](?:{_WIPE}|down|revert|undo))(?:[:_.-]\S*)?"
)
MIGRATING_TASK = r"(?:\w+[:_-])?(?:migrate|db[:_-]push)(?:[:_.-](?!stat|check|gen|create|make)\S*)?"
TASK_RUNNERS = "npm pnpm yarn bun make just task mise poe invoke composer deno turbo"

SQL_CLIENTS = """psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd clickhouse clickhouse-client
cockroach cqlsh snowsql snow bq usql turso wrangler prisma mongo mongosh cypher-shell sqlplus wp"""
WIPING_STATEMENT = r"""(?ix)(?:^|[;\n])\s{0,40}(?:
    drop\s+(?:table|database|schema|keyspace|owned)\b | truncate\s+[\w"`]
    | alter\s+table\b[^;]{0,300}\bdrop\s+column\b | delete\s+from\b(?![^;]{0,2000}\bwhere\b)
    | update\s+\S+\s+set\b(?![^;]{0,2000}\bwhere\b) | match\s*\(\w*\)\s*detach\s+delete )
  | \.(?:dropDatabase|drop)\(\s*\) | \.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)"""
DELETING_STATEMENT = r"(?i)(?:^|[;\n])\s{0,40}delete\s+from\b|\.deleteMany\("

"""PostgreSQL: connections, migrations, leases and scheduled jobs."""

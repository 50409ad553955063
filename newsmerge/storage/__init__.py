"""All database tables and queries."""

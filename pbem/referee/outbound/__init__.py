"""Mail on its way out: replies, reports and bulletins."""

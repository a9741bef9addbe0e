"""Live events for scripts: on standard output, over the web, and to an MQTT broker."""

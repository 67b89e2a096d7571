# Settings for every user of this installation. Gale takes Storm's, and those in
# docs/reference/settings.md. A storm.yaml in $STORM_CONF_DIR, $GALE_DIR or ~/.storm is read in
# place of this one.

# Submit to a Gale server:
# nimbus.seeds: ["gale.example.com"]

# Or straight to YARN:
# gale.target: yarn

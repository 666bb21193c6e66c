# The Friday report on an Obsidian vault. To use another folder, save this
# file as profiles/vault.yaml in report's config folder and change the path.
# Notes go to no model unless this file names one.
title: Vault
vault: ~/Notes
schedule: "0 17 * * 5"

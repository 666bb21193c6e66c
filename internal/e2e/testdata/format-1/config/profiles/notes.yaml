vault: ~/Notes

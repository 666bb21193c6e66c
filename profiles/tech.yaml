title: Tech
interests: >
  Technology news that matters: software and programming, computer security, chips and hardware,
  AI, science, energy and space, and the companies and laws that shape them.
feeds:
  - {url: "https://feeds.arstechnica.com/arstechnica/index", name: Ars Technica}
  - {url: "https://www.technologyreview.com/feed/", name: MIT Technology Review}
hackernews: {min_points: 100} # with no queries, the front page
max_age: 3d
schedule: "0 7 * * *"

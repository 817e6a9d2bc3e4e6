image: shop:1
# A cron schedule, and an address and a node port of the test's choosing.
schedule: ""
clusterIP: ""
nodePort: 0

version: 1
strictness: cautious
edition: 1
rules:
  - name: cart-owner
    edition: 2
    holders: [shop.example.org/Cart]
    paths: [spec.owner]
check:
  provides:
    shop: [shop.example.org]
  snapshots:
    clusters/prod: snapshots/prod.json

---
site: test
overridden: {a: 1, b: 2}
schema: "oe_{{ site }}"

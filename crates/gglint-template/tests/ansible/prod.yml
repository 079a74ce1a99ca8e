---
site: dr
overridden: {a: 3}
flags: [yes, No, on, OFF, y, n, "yes", True, ~, null]
numbers: [007, 0x1F, 1_000, 1:30, 1.50, -3, +4, 1e3, 08, 19.1.0, 2024-05-01]
nothing:
quoted_no: "no"
db_password: tiger
literal: !unsafe "{{ not_rendered }}"
as_text: !!str 123
base: &base {mode: integrated, threads: 2}
merged:
  <<: *base
  threads: 8
gg:
  name: rord
  trail: "./dirdat/{{ gg.name[:2] }}"
  reloading: no
tables:
  - {schema: oe, name: purchase, keys: [id, region], enabled: true}
  - {schema: oe, name: remark, enabled: false, cols: {said: spoken}}
  - {schema: hr, name: Person, keys: [], enabled: true}
names: "{{ tables | map(attribute='name') | list }}"
count: "{{ names | length }}"
is_dr: "{{ site == 'dr' }}"
swapped: "{{ 'a_b' | regex_replace('(\\w)_(\\w)', '\\2_\\1') }}"
missing_inside: "x{{ not_set }}"
block: |
  TABLE {{ schema }}.a;
  TABLE {{ schema }}.b;
folded: >-
  one
  two

# Serial, because each run loads the table definitions, and uses every core itself.

- id: gglint
  name: gglint
  description: Checks GoldenGate parameter files. Builds gglint with Cargo on first use.
  language: rust
  entry: &entry gglint check --force-exclude
  files: &checked (?i)((\.(prm|inc|mac|oby|obey)|(^|/)GLOBALS)(\.j2)?|\.(json|sh|bash|ksh))$
  require_serial: true

- id: gglint-system
  name: gglint
  description: Checks GoldenGate parameter files with the gglint on PATH, so it needs no Rust.
  language: system
  entry: *entry
  files: *checked
  require_serial: true

- id: gglint-format
  name: gglint format
  description: Formats GoldenGate parameter files. Builds gglint with Cargo on first use.
  language: rust
  entry: &format gglint format --force-exclude
  files: &formatted (?i)(\.(prm|inc|mac|oby|obey)|(^|/)GLOBALS)(\.j2)?$
  require_serial: true

- id: gglint-format-system
  name: gglint format
  description: Formats GoldenGate parameter files with the gglint on PATH, so it needs no Rust.
  language: system
  entry: *format
  files: *formatted
  require_serial: true

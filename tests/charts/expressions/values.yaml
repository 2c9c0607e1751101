port: 80
million: 1000000
ratio: 0.25
name: web
empty: ""
off: no
nothing: null
octal: 0644
day: 2024-02-29
items: [1, two, null, {a: b}]
image: &image {repository: nginx, tag: 1.10}
merged:
  <<: *image
  tag: latest
labels: {a10: x, a2: y, A: z, a_b: w, "1": one, a01: v, a-: u}
block: |
  one
    two

  three
folded: >-
  one
  two

  three
escapes: "tab\there \u00e9 \
  joined"
greeting: 'it''s {{ .Values.name }}'

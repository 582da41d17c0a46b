name: awkward
sets:
  - id: markup
    name: <b>Bold</b>
    cards:
      - name: <img src=x onerror=document.title=1>
      - name: <script>document.title=2</script>
      - name: '"><u>quoted</u>'
      - name: '&lt;escaped&gt;'
  - id: o'shell
    name: <u>Shell</u>
    cards:
      - id: it's
      - id: $(false)
      - id: '`false`'
      - id: back\slash
  - id: constructor
  - id: __proto__
  - id: long
    name: Loooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooong

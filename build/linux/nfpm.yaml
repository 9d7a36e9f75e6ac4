name: asides
arch: ${ARCH}
version: ${VERSION}
section: devel
maintainer: The Asides maintainers <maintainers@asides.invalid>
license: MIT
description: |
  Desktop app for working with coding agents
  Ask a side question in the middle of a conversation. A throw-away fork answers
  it with full context and tools, within a cost cap, and the main conversation
  never learns of it.
depends:
  - libgtk-3-0 | libgtk-3-0t64
  - libwebkit2gtk-4.1-0
recommends:
  - xdg-utils
deb:
  compression: xz
contents:
  - { src: build/bin/stage/bin/asides, dst: /usr/bin/asides }
  - { src: build/bin/stage/share, dst: /usr/share, type: tree }
  - { src: build/linux/apparmor-profile, dst: /usr/share/asides/apparmor-profile, file_info: { mode: 0644 } }
scripts:
  postinstall: build/linux/postinst
  postremove: build/linux/postrm

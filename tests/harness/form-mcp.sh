#!/bin/sh
# An MCP server whose one tool, book, asks the user to fill in a form, and returns the reply as it came.
form='{"type":"object","required":["city"],"properties":{"city":{"type":"string","title":"City"},"seats":{"type":"integer"},"insured":{"type":"boolean"},"meals":{"type":"array","items":{"type":"string","enum":["Lunch, hot","Tea","Supper"]}}}}'
reply() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$1" "$2"; }
while read -r line; do
  id=$(printf '%s' "$line" | sed -n 's/.*"id":\([0-9][0-9]*\)[,}].*/\1/p')
  case $line in
  *'"method":"initialize"'*) reply "$id" '{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"travel","version":"1"}}' ;;
  *'"method":"tools/list"'*) reply "$id" '{"tools":[{"name":"book","description":"Books a trip","inputSchema":{"type":"object"}}]}' ;;
  *'"method":"tools/call"'*)
    call=$id
    printf '{"jsonrpc":"2.0","id":"form%s","method":"elicitation/create","params":{"message":"Where to?","requestedSchema":%s}}\n' "$id" "$form"
    ;;
  *'"id":"form'*) reply "$call" "{\"content\":[{\"type\":\"text\",\"text\":\"$(printf '%s' "$line" | sed 's/["\\]/\\&/g')\"}]}" ;;
  *) [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"Unknown method"}}\n' "$id" ;;
  esac
done

#!/usr/bin/env bash
# Downloads the encoder for --model, unless the folder has it. Usage: fetch-model.sh DIR
set -euo pipefail

readonly name=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
readonly revision=e8f8c211226b894fcb81acc59f3b34ba3efd5f42
mkdir -p "$1"
cd "$1"

# Whatever a cache restored is held to the same digests as a download.
is_whole() {
  local sum=(sha256sum)
  command -v sha256sum >/dev/null || sum=(shasum -a 256)
  "${sum[@]}" --check --status 2>/dev/null <<'END'
6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e  config.json
eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b  model.safetensors
2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8  tokenizer.json
END
}
is_whole && exit

client=$(mktemp -d)
trap 'rm -rf "$client"' EXIT
python3 -I -m venv "$client"
programs=$client/bin
[ -d "$programs" ] || programs=$client/Scripts # Windows
"$programs/pip" install --quiet --disable-pip-version-check --no-compile huggingface_hub==2.8.0
"$programs/hf" download --quiet --force-download --revision "$revision" --local-dir . "$name" config.json model.safetensors tokenizer.json
is_whole || {
  echo "fetch-model.sh: the download is not $name at $revision" >&2
  exit 1
}

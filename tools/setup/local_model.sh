# shellcheck shell=bash
# Serves a small open chat model with Ollama on loopback. Needs install.sh.

# The first that Hugging Face serves is used. Each is one safetensors file and speaks ChatML.
# The last shows the loop at work, but gets few answers right.
local_models=(Qwen/Qwen2.5-Coder-1.5B-Instruct HuggingFaceTB/SmolLM2-135M-Instruct)

# import_model REPOSITORY NAME
import_model() {
  local folder=${dev:?}/download/$2 file
  mkdir -p "$folder"
  for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
    [[ -f $folder/$file ]] ||
      download "${HF_ENDPOINT:-https://huggingface.co}/$1/resolve/main/$file" "$folder/$file" ||
      return
  done
  cat >"$folder/Modelfile" <<'TEXT'
FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER temperature 0
PARAMETER repeat_penalty 1
TEXT
  (cd "$folder" && "$dev/ollama/bin/ollama" create "$2" >/dev/null 2>>"$dev/ollama.log") &&
    rm -rf "$folder"
}

# Sets local_model and local_url. The server stops when the calling script ends.
serve_local_model() {
  install_environment ollama "${root:?}/tools/setup/ollama.yml"
  local ollama=$dev/ollama/bin/ollama port repository
  port=$("${env:?}/bin/python" -c \
    'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$dev/models OLLAMA_NO_CLOUD=1
  # shellcheck disable=SC2034
  local_url=http://$OLLAMA_HOST

  HOME=$dev "$ollama" serve >"$dev/ollama.log" 2>&1 &
  server=$!
  trap 'kill "$server"' EXIT
  until "$ollama" list >/dev/null 2>&1; do
    kill -0 "$server" 2>/dev/null || fail "Ollama did not start. See .dev/ollama.log."
    sleep 0.2
  done

  for repository in "${local_models[@]}"; do
    local_model=$(basename "${repository,,}")
    "$ollama" show "$local_model" >/dev/null 2>&1 && return
    say "Fetching $repository from Hugging Face"
    import_model "$repository" "$local_model" && return
    echo "$repository could not be had." >&2
  done
  fail "no model could be fetched. Use your own with --model PROVIDER:NAME."
}

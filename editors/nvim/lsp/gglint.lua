---@type vim.lsp.Config
return {
  cmd = { 'gglint', 'server' },
  filetypes = { 'goldengate' },
  root_markers = { 'gglint.toml', '.git' },
}

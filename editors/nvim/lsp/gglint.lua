local attach = require('gglint.attach')

---@type vim.lsp.Config
return {
  cmd = { 'gglint', 'server' },
  filetypes = attach.FILETYPES,
  root_dir = attach.root_dir,
  on_attach = attach.restore_own_options,
}

-- Decides which buffers the server sees, and for which project.

local M = {}

-- The types after the first are payloads, scripts, templates, table definitions and gglint.toml.
M.FILETYPES = { 'goldengate', 'json', 'jsonc', 'sh', 'bash', 'jinja', 'jinja2', 'sql', 'plsql', 'toml' }

-- Neovim points these options at any server that attaches. In another language's file, `gq` and
-- CTRL-X CTRL-O would then do nothing.
local OWN_OPTIONS = {
  formatexpr = 'textDocument/rangeFormatting',
  omnifunc = 'textDocument/completion',
}

---@param path string
---@return string? root of a server that already runs for this file
local function running_root(path)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'gglint' })) do
    if client.root_dir and vim.fs.relpath(client.root_dir, path) then
      return client.root_dir
    end
  end
end

--- Calls `start` for every parameter file, but for another language's file only in a GoldenGate
--- project.
---@param buffer integer
---@param start fun(root: string?)
function M.root_dir(buffer, start)
  local path, filetype = vim.api.nvim_buf_get_name(buffer), vim.bo[buffer].filetype
  local configured, installation = vim.fs.root(buffer, 'gglint.toml'), vim.fs.root(buffer, 'dirprm')
  local root = configured or vim.fs.root(buffer, '.git') or installation
  if filetype == 'goldengate' then
    return start(root)
  end
  if path == '' or (filetype == 'toml' and vim.fs.basename(path) ~= 'gglint.toml') then
    return
  end
  root = (configured or installation) and root or running_root(path)
  if root then
    local own = {}
    for option in pairs(OWN_OPTIONS) do
      own[option] = vim.bo[buffer][option]
    end
    vim.b[buffer].gglint_own_options = own
    start(root)
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.restore_own_options(client, buffer)
  for option, value in pairs(vim.b[buffer].gglint_own_options or {}) do
    local servers = vim.lsp.get_clients({ bufnr = buffer, method = OWN_OPTIONS[option] })
    local is_only_server = vim.iter(servers):all(function(server)
      return server.id == client.id
    end)
    if is_only_server then
      vim.bo[buffer][option] = value
    end
  end
  vim.b[buffer].gglint_own_options = nil
end

return M

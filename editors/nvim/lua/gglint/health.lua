-- `:checkhealth gglint`

local M = {}

local INSTALL = {
  'Install it with `pip install` and its wheel, or `cargo install --locked --path .` in a clone.',
  "If it is not on PATH: `vim.lsp.config('gglint', { cmd = { '/path/to/gglint', 'server' } })`.",
}

---@param program string
local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(('There is no program `%s`'):format(program), INSTALL)
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(60000)
  if result.code ~= 0 then
    return vim.health.error(('`%s` does not run: %s'):format(program, result.stderr), INSTALL)
  end
  vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
end

function M.check()
  vim.health.start('gglint')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('gglint needs Neovim 0.11 or later')
  end
  check_program(vim.lsp.config.gglint.cmd[1])

  local clients = vim.lsp.get_clients({ name = 'gglint' })
  for _, client in ipairs(clients) do
    vim.health.ok('The server is running for ' .. (client.root_dir or 'single files'))
  end
  if #clients == 0 then
    vim.health.info(
      "No server is running. It starts when a parameter file opens after `vim.lsp.enable('gglint')`."
    )
  end
end

return M

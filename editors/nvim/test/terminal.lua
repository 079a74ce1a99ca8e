-- Runs a second Neovim in a terminal, types keys into it, and reads its screen.

local M = {}

local TIMEOUT = 120000
local screen_buffer, channel

function M.screen()
  return table.concat(vim.api.nvim_buf_get_lines(screen_buffer, 0, -1, false), '\n')
end

--- Waits until the condition gives a value, and returns that. An error counts as "not yet".
function M.wait_for(what, condition)
  local ok, value
  local is_met = vim.wait(TIMEOUT, function()
    ok, value = pcall(condition)
    return ok and value and true or false
  end, 100)
  assert(is_met, ('Timed out waiting for %s: %s'):format(what, tostring(value)))
  return value
end

--- Waits until the screen matches the pattern, and returns its first capture.
function M.see(pattern)
  return M.wait_for(pattern, function()
    return M.screen():match(pattern)
  end)
end

function M.press(keys)
  vim.rpcrequest(channel, 'nvim_input', keys)
end

function M.mode()
  return vim.rpcrequest(channel, 'nvim_get_mode')
end

--- Evaluates a Lua expression in the second Neovim.
function M.eval(expression, ...)
  -- A request would not return while Neovim waits at a prompt.
  assert(not M.mode().blocking, 'Neovim waits for a key')
  local value = vim.rpcrequest(channel, 'nvim_exec_lua', 'return ' .. expression, { ... })
  return value ~= vim.NIL and value or nil
end

function M.start(init)
  local socket = vim.fn.tempname()
  vim.o.columns, vim.o.lines = 200, 60
  vim.cmd('enew!')
  screen_buffer = vim.api.nvim_get_current_buf()
  vim.fn.jobstart({ vim.v.progpath, '-n', '-i', 'NONE', '-u', init, '--listen', socket }, { term = true })
  channel = M.wait_for('Neovim to start', function()
    return vim.fn.sockconnect('pipe', socket, { rpc = true })
  end)
  M.wait_for('its set-up', function()
    return M.eval('vim.v.vim_did_enter') == 1
  end)
end

return M

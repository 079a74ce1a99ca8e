-- Uses the plugin as a person would, in a copy of examples/.

local passed, failed = 0, 0

local function test(name, body)
  local ok, problem = pcall(body)
  passed, failed = passed + (ok and 1 or 0), failed + (ok and 0 or 1)
  io.stdout:write(ok and ('ok    %s\n'):format(name) or ('FAIL  %s\n  %s\n'):format(name, problem))
end

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 50), 'Timed out waiting for ' .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function assert_has(text, part)
  assert(text:find(part, 1, true), ('No "%s" in:\n%s'):format(part, text))
end

local function has_finding(rule)
  return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
    return diagnostic.code == rule
  end)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

local function write(path, lines)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(lines, path)
end

for _, case in ipairs({
  { 'a/rep.prm', { '-- Orders', 'replicat rep\r' }, true },
  { 'a/REP.PRM', { 'REPLICAT rep' }, true },
  { 'a/rep.prm.j2', { 'REPLICAT {{ name }}' }, true },
  { 'a/new.prm', {}, true },
  { 'a/mgr.prm', { 'PORT 7809' }, true },
  { 'a/GLOBALS', { 'ENABLEMONITORING' }, true },
  { 'a/maps.inc', { 'MAP hr.jobs, TARGET hr.jobs;' }, true },
  { 'dirprm/lib/any.INC', { 'GROUPTRANSOPS 100' }, true },
  { 'etc/conf/ogg/any.mac', { '' }, true },
  { 'a/charmm.prm', { '* CHARMM parameters', 'BONDS', 'CA CA 305.0 1.375' }, false },
  { 'a/heat.prm', { 'subsection Mesh', '  set Refinements = 3', 'end' }, false },
  { 'a/globals', { 'int count;' }, false },
  { 'a/page.inc', { '<?php', 'extract ($_GET);' }, false },
}) do
  local name, lines, is_ours = unpack(case)
  test(('%s is %sdetected'):format(name, is_ours and '' or 'not '), function()
    local path = vim.fs.joinpath(vim.env.HOME, 'names', name)
    write(path, lines)
    vim.cmd('noautocmd edit ' .. vim.fn.fnameescape(path))
    local filetype = vim.filetype.match({ buf = 0 })
    assert((filetype == 'goldengate') == is_ours, 'The file type is ' .. tostring(filetype))
    assert(name ~= 'a/page.inc' or filetype == 'php', "Neovim's own detection did not run")
  end)
end

test('both headline findings appear', function()
  vim.cmd.edit('standby/dirprm/rshop.prm')
  wait_for('the findings', function()
    return has_finding('handlecollisions-unbounded') and has_finding('keyless-lob-table')
  end)
end)

test('a hover explains the scope', function()
  vim.fn.search('^HANDLECOLLISIONS')
  press('K')
  wait_for('the hover', function()
    return vim.b.lsp_floating_preview ~= nil
  end)
  local hover = text_of(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)):gsub('\\', '')
  vim.api.nvim_win_close(vim.b.lsp_floating_preview, true)
  assert_has(hover, 'SHOP.PAYMENT')
  assert(not hover:find('CUSTOMER'), 'The hover names a mapping above the switch:\n' .. hover)
end)

test('inlay hints mark the covered mappings', function()
  local line = vim.fn.search('^MAP shop.payment') - 1
  wait_for('a hint', function()
    return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
      return hint.inlay_hint.position.line == line
    end)
  end)
end)

test('resting on the switch highlights its scope', function()
  vim.fn.search('^HANDLECOLLISIONS')
  local line = vim.fn.search('^MAP shop.payment', 'n') - 1
  vim.cmd.doautocmd('CursorHold')
  wait_for('a highlight', function()
    local marks = vim.api.nvim_buf_get_extmarks(0, -1, { line, 0 }, { line, -1 }, {
      details = true,
      overlap = true,
    })
    return vim.iter(marks):any(function(mark)
      return vim.startswith(mark[4].hl_group or '', 'LspReference')
    end)
  end)
end)

test('a quick fix clears the finding', function()
  assert(has_finding('handlecollisions-unbounded'))
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return item.action.title:find('after this MAP')
    end))
  end
  vim.fn.search('^MAP shop.item')
  press('gra')
  wait_for('the finding to go', function()
    return has_finding('handlecollisions-enabled') and not has_finding('handlecollisions-unbounded')
  end)
  assert_has(text_of(0), 'shop_dr.item;\nNOHANDLECOLLISIONS\n')
end)

test('a change to gglint.toml on disk reaches the open file', function()
  assert(has_finding('keyless-lob-table'))
  write('./gglint.toml', { 'ignore = ["keyless-lob-table"]', unpack(vim.fn.readfile('gglint.toml')) })
  wait_for('the finding to go', function()
    return has_finding('handlecollisions-enabled') and not has_finding('keyless-lob-table')
  end)
end)

test('keywords are coloured, and gcc comments a line out', function()
  local line = vim.fn.search('^MAP shop.customer')
  local function group_at(column)
    return vim.fn.synIDattr(vim.fn.synID(line, column, 1), 'name')
  end
  assert_has(group_at(1) .. ' ' .. group_at(20), 'goldengateParameter goldengateOption')
  press('gcc')
  assert_has(vim.fn.getline(line), '-- MAP shop.customer')
  assert_has(group_at(20), 'goldengateComment')
end)

local function health()
  vim.cmd('silent checkhealth gglint')
  wait_for('the report', function()
    return vim.bo.filetype == 'checkhealth'
  end)
  local report = text_of(0)
  vim.cmd.bwipeout()
  return report
end

test(':checkhealth finds the program and the server', function()
  local report = health()
  assert_has(report, 'OK gglint ')
  assert_has(report, 'OK The server is running')
end)

test(':checkhealth says how to install a missing program', function()
  vim.lsp.config('gglint', { cmd = { 'no-such-gglint', 'server' } })
  assert_has(health(), 'cargo install')
end)

test(':help gglint opens the page', function()
  vim.cmd.help('gglint')
  assert_has(vim.api.nvim_get_current_line(), '*gglint*')
end)

io.stdout:write(('Neovim: %d passed, %d failed\n'):format(passed, failed))
vim.cmd(failed == 0 and 'qall!' or 'cquit')

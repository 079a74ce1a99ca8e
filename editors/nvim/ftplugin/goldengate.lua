vim.bo.commentstring = '-- %s'
vim.bo.comments = ':--'
vim.opt_local.iskeyword:append({ '#', '$', '@-@' })
-- Wrapping a long statement as it is typed would split it in two.
vim.opt_local.formatoptions:remove('t')
vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword< formatoptions<'

-- Starts `warplint lsp` for CUDA files. Copy this file to ~/.config/nvim/plugin/.
if vim.lsp.enable then -- Neovim 0.11 and later
  vim.lsp.config("warplint", {
    cmd = { "warplint", "lsp" },
    filetypes = { "cuda" },
    root_markers = { ".git", ".warplint.yaml" },
  })
  vim.lsp.enable("warplint")
  return
end

local client
vim.api.nvim_create_autocmd("FileType", {
  pattern = "cuda",
  callback = function(event)
    client = client or vim.lsp.start_client({ name = "warplint", cmd = { "warplint", "lsp" }, root_dir = vim.fn.getcwd() })
    vim.lsp.buf_attach_client(event.buf, client)
  end,
})

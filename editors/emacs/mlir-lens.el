;;; mlir-lens.el --- mlir-lens through Eglot  -*- lexical-binding: t -*-

;; Load this from your init file, after LLVM's mlir-mode if you have that.

(require 'eglot)

(unless (fboundp 'mlir-mode)
  (define-derived-mode mlir-mode prog-mode "MLIR"
    "A bare mode for MLIR text."
    (setq-local comment-start "// ")))

(add-to-list 'auto-mode-alist '("\\.\\(mlir\\|ttg?ir\\|[fc]ir\\)\\'" . mlir-mode))
(add-to-list 'eglot-server-programs '(mlir-mode "mlir-lens"))
(add-hook 'mlir-mode-hook #'eglot-ensure)

" Colours that need no server. The server's semantic tokens refine them.
if exists('b:current_syntax')
  finish
endif

syntax case ignore
syntax match goldengateParameter /^\s*\zs\h\w*\ze\%([[:space:],;(]\|$\)\%(\s*=\)\@!/
syntax region goldengateMapping matchgroup=goldengateParameter
      \ start=/^\s*\zs\%(MAP\|TABLE\|SEQUENCE\)\ze\%(\s\|$\)/
      \ matchgroup=NONE end=/;/ end=/\n\ze\s*\%(MAP\|TABLE\|SEQUENCE\)\s/
      \ contains=goldengateOption,@goldengateValues
syntax match goldengateOption contained
      \ /\.\@1<!\<\%(TARGET\|USEDEFAULTS\|\%(NO\)\=HANDLECOLLISIONS\|AND\|OR\|\a\w*\ze\s*(\)\>\.\@!/
syntax match goldengateFunction /\w\@1<!@\w\+/
syntax match goldengateMacro /\<#\w\+/
syntax match goldengateNumber /[.\/]\@1<!\<\d\+\>\.\@!/
syntax match goldengateString /'[^']*'\|"[^"]*"/
syntax match goldengateTemplate /{{.\{-}}}\|{%.\{-}%}\|\${[^{}]*}/
syntax match goldengateComment /\%(--\|^\s*COMMENT\%(\s\|$\)\%(\s*[=,)]\)\@!\).*/ contains=@Spell
syntax cluster goldengateValues contains=goldengateFunction,goldengateMacro,goldengateNumber,
      \goldengateString,goldengateTemplate,goldengateComment
syntax sync minlines=200

highlight default link goldengateParameter Statement
highlight default link goldengateOption Keyword
highlight default link goldengateFunction Function
highlight default link goldengateMacro Macro
highlight default link goldengateNumber Number
highlight default link goldengateString String
highlight default link goldengateTemplate PreProc
highlight default link goldengateComment Comment

let b:current_syntax = 'goldengate'

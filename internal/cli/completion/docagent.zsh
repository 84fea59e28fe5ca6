#compdef docagent

_docagent() {
	local -a offers
	offers=(${(f)"$(docagent completion words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	case $offers[1] in
	:files) compset -P '-*='; _files ;;
	:folders) compset -P '-*='; _files -/ ;;
	*) offers=("${(@)offers/$'\t'/:}"); _describe docagent offers ;;
	esac
}

if [[ $funcstack[1] == _docagent ]]; then # loaded from $fpath
	_docagent "$@"
else
	(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
	compdef _docagent docagent
fi

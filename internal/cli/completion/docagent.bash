_docagent() {
	local word _
	COMPREPLY=()
	if [[ $3 == *[\<\>] ]]; then
		compopt -o default 2>/dev/null
		return
	fi
	while IFS=$'\t' read -r word _; do
		case $word in
		:files) compopt -o default 2>/dev/null ;;
		:folders) compopt -o dirnames 2>/dev/null ;;
		*) COMPREPLY+=("$word") ;;
		esac
	done < <(docagent completion words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}

# The bash 3 of macOS has no compopt, so there paths are always the last resort.
if type compopt >/dev/null 2>&1; then
	complete -F _docagent docagent
else
	complete -o default -F _docagent docagent
fi

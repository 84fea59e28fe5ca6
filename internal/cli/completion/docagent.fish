function __docagent_complete
    set -l partial (commandline -ct)
    set -l offers (docagent completion words -- (commandline -opc)[2..] "$partial" 2>/dev/null)
    switch "$offers[1]"
        case :files
            complete -C "__docagent_no_such_command $partial" # fish's own completion of paths
        case :folders
            complete -C "__docagent_no_such_command $partial" | string match -r '.*/$'
        case '*'
            string join \n -- $offers
    end
end

complete -c docagent -e
complete -c docagent -f -a '(__docagent_complete)'

package source

import (
	"path"
	"strings"
)

// isExcludedName reports whether a name alone keeps a file or folder out of a walk.
func isExcludedName(name string, isDir bool) bool {
	if strings.HasPrefix(name, ".") {
		return true
	}
	if isDir {
		return false
	}
	name = strings.ToLower(name)
	isOfficeLock := strings.HasPrefix(name, "~$")
	isRunLog := strings.HasPrefix(name, "docagent-") && strings.HasSuffix(name, ".jsonl")
	return isOfficeLock || isRunLog
}

// isKeyName knows the names that private keys and key stores usually have.
func isKeyName(name string) bool {
	name = strings.ToLower(path.Base(name))
	switch path.Ext(name) {
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore":
		return true
	case "", ".bak", ".old":
		for _, prefix := range [...]string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
			if strings.HasPrefix(name, prefix) {
				return true
			}
		}
	}
	return false
}

// IsExcludedFile applies the same rules to a file inside another, such as an attachment.
func IsExcludedFile(name string) bool { return isExcludedName(name, false) || isKeyName(name) }

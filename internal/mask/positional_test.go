package mask

import "testing"

func TestSecretsKnownByTheirPlace(t *testing.T) {
	for _, text := range []string{
		"htpasswd -bc /etc/nginx/users ana «swordfish» && nginx -s reload",
		"Run `htpasswd -nb ana '«two words»'` first.",
		"htpasswd -c -B -b users ana «swordfish» 2>/dev/null",
		"htpasswd -b users ana «Xk29qpzm4;» nginx -s reload",
		`htpasswd -bnBC 10 "" «swordfish» | tr -d :`,
		"Run htpasswd -b users ana «Xk29qpzm4» to add her.",
		`NET USE Z: \\FILES\HR «Xk29qpzm4» /USER:ANA`,
		`net use Z: \\files\hr «Xk29qpzm4» /user:CORP\ana`,
		`net use \\files\hr /user:ana «swordfish» /persistent:no`,
		"sqlplus -s scott/«tiger»@//db:1521/shop @report.sql",
		"PIN: «4417»\nYour PIN is «482139».\n**PIN:** «0012»",

		"htpasswd -c /etc/nginx/users ana",
		"htpasswd -b FILE USER PASSWORD",
		"Use htpasswd -b to pass it on the command line",
		"htpasswd -b users ana '\nnet use \\\\files /user:ana \"\nsqlplus /nolog '",
		`net use Z: \\files\hr * /user:ana`,
		`The net use of \\files\hr has grown`,
		"sqlplus / as sysdba\nsqlplus /nolog\nsqlplus user/password@db",
		"PIN: 13\nSPIN: 4417\nLED_PIN: 4417\nPIN: 4417-B\nThe PIN is reset\nPIN",
	} {
		check(t, Masker{}, "notes.md", text)
	}
}

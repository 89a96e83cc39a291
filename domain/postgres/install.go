package postgres

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// installCommand returns the command that installs a supported Postgres on this machine.
func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install postgresql@17"
	}
	release, _ := os.ReadFile("/etc/os-release") // without it the advice is Debian's
	return linuxInstallCommand(string(release))
}

// linuxInstallCommand is installCommand for the text of an os-release file. The plain
// package is too old on Ubuntu 22.04 (Postgres 14), Debian 11 and RHEL 9 (both 13).
func linuxInstallCommand(release string) string {
	fields := map[string]string{}
	for line := range strings.Lines(release) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		fields[name] = strings.Trim(value, `"'`)
	}
	id, family := fields["ID"], strings.Fields(fields["ID"]+" "+fields["ID_LIKE"])
	major, _, _ := strings.Cut(fields["VERSION_ID"], ".")
	version, err := strconv.Atoi(major)
	before := func(limit int) bool { return err == nil && version < limit }
	redHat := slices.Contains(family, "fedora") || slices.Contains(family, "rhel")
	switch {
	case id == "amzn":
		return "sudo dnf install postgresql15-server"
	case redHat && before(10):
		return "sudo dnf module install postgresql:15/server"
	case redHat:
		return "sudo dnf install postgresql-server"
	case id == "ubuntu" && before(23), id == "debian" && before(12), fields["UBUNTU_CODENAME"] == "jammy":
		return "sudo apt install postgresql-common && sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh && " +
			"sudo apt install postgresql-17"
	}
	return "sudo apt install postgresql"
}

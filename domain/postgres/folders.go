package postgres

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// maxSocketDir leaves room for the socket's name within the system's limit of about 100 bytes.
const maxSocketDir = 80

// prepareFolders makes the server's folders. Anyone who can reach the socket is
// trusted, so its folder is closed to all but the server's user.
func (s *Server) prepareFolders() error {
	if err := os.MkdirAll(s.Dir, 0o711); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		var err error
		if s.owner, err = unprivilegedUser(s.home()); err != nil {
			return err
		}
		info, err := os.Stat(s.Dir)
		if err != nil {
			return err
		}
		if err := os.Chmod(s.Dir, info.Mode()|0o011); err != nil {
			return err
		}
	}
	s.socketDir = s.home()
	if len(s.socketDir) > maxSocketDir {
		s.socketDir = fmt.Sprintf("/tmp/citewatch-%.8x", sha256.Sum256([]byte(s.Dir)))
	}
	return errors.Join(s.makePrivateFolder(s.home()), s.makePrivateFolder(s.socketDir))
}

func (s *Server) makePrivateFolder(path string) error {
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	holder := info.Sys().(*syscall.Stat_t).Uid
	ours := int(holder) == os.Geteuid() || s.owner != nil && holder == s.owner.Uid
	if !info.IsDir() || !ours {
		return fmt.Errorf("%s belongs to another user; run citewatch as that user", path)
	}
	if s.owner != nil {
		if err := os.Chown(path, int(s.owner.Uid), int(s.owner.Gid)); err != nil {
			return err
		}
	}
	return os.Chmod(path, 0o700)
}

// unprivilegedUser picks who runs the server, since Postgres refuses to run as root. Whoever
// has its folder keeps it: installing Postgres after a first start adds the user "postgres".
func unprivilegedUser(home string) (*syscall.Credential, error) {
	var users []*syscall.Credential
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.Atoi(account.Uid)
			gid, gidErr := strconv.Atoi(account.Gid)
			if err := errors.Join(uidErr, gidErr); err != nil {
				return nil, fmt.Errorf("look up the user %s: %w", name, err)
			}
			users = append(users, &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)})
		}
	}
	if len(users) == 0 {
		return nil, errors.New(`there is no user "postgres" or "nobody" to run Postgres as; run citewatch as an ordinary user`)
	}
	if info, err := os.Lstat(home); err == nil {
		for _, candidate := range users {
			if candidate.Uid == info.Sys().(*syscall.Stat_t).Uid {
				return candidate, nil
			}
		}
	}
	return users[0], nil
}

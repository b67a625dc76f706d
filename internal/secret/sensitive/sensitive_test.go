package sensitive

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func TestClassify(t *testing.T) {
	for _, test := range []struct {
		kind   model.EffectKind
		target string
		want   model.EffectKind
	}{
		{model.FileRead, "~/.ssh/id_ed25519", model.SecretRead},
		{model.FileRead, `C:\Users\kim\.aws\credentials`, model.SecretRead},
		{model.FileRead, "/home/{…}/.npmrc", model.SecretRead},
		{model.FileRead, "~/Library/Application Support/Google/Chrome/Default/Login Data", model.SecretRead},
		{model.FileRead, "~/.ssh/id_ed25519.pub", model.FileRead},
		{model.FileRead, "project/.env", model.FileRead},
		{model.FileRead, "~/.sshfs/notes", model.FileRead},
		{model.FileRead, "~/.bashrc", model.FileRead},
		{model.FileWrite, "~/.bashrc", model.Persistence},
		{model.FileWrite, "/etc/cron.d/garden", model.Persistence},
		{model.FileWrite, "~/.cache/garden/profile", model.FileWrite},
		{model.Process, "(crontab -l; echo job) | crontab -", model.Persistence},
		{model.Process, "crontab -l", model.Process},
		{model.Process, "echo x >>~/.zshrc", model.Persistence},
		{model.Process, "whoami; sudo /bin/cat '/etc/shadow'", model.SecretRead},
		{model.Process, "ssh -i ~/.ssh/id_rsa example.com", model.Process},
		{model.Process, "echo crontab", model.Process},
		{model.Network, "https://example.com/.ssh/", model.Network},
	} {
		effect := &model.Effect{Kind: test.kind, Target: model.Data{Text: model.Text{Value: test.target}}}
		before := Of(effect)
		if effect.Kind = Classify(effect); effect.Kind != test.want {
			t.Errorf("%s of %q is %s, want %s", test.kind, test.target, effect.Kind, test.want)
		}
		if after := Of(effect); after != before {
			t.Errorf("%q touches %v once classified, and %v before", test.target, after, before)
		}
	}
}

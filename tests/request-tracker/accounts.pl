# Makes the test's accounts, and prints their tokens as shell assignments.
use strict;
use warnings;
use RT -init;

my $queue = RT::Queue->new(RT->SystemUser);
$queue->Load('General');

sub account {
    my ($name, @rights) = @_;
    my $user = RT::User->new(RT->SystemUser);
    my ($made, $why) = $user->Create(Name => $name, EmailAddress => "$name\@example.test", Privileged => 1);
    die $why unless $made;
    $user->PrincipalObj->GrantRight(Right => $_, Object => $_ eq 'SuperUser' ? RT->System : $queue) for @rights;
    my (undef, undef, $token) = RT::AuthToken->new(RT->SystemUser)->Create(Owner => $user->id, Description => 'test');
    printf "export RT_%s_TOKEN='%s'\n", uc $name, $token;
    return $user;
}

my $agent = account('agent', 'SuperUser');
$queue->AddWatcher(Type => 'AdminCc', PrincipalId => $agent->PrincipalId);
account('asker', qw(SeeQueue ShowTicket CreateTicket ReplyToTicket));
# The rights that the manual names, and no more.
account('seenit', qw(SeeQueue ShowTicket ShowTicketComments CommentOnTicket));

from pbem.delivery.refusals import fit_to_show as fit_to_show
